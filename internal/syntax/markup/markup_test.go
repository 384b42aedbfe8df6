package markup

import "testing"

func TestPlain(t *testing.T) {
	for in, want := range map[string]string{
		" <b>Fish</b> &amp; chips\n":                   "Fish & chips",
		"1 < 2, 3 > 2, <3":                             "1 < 2, 3 > 2, <3",
		"?a=1&copy=2;&notit; &copy; &semi;":            "?a=1&copy=2;&notit; © ;",
		"&#233;&#xE9;&#146; &#0; &#;":                  "éé’ &#0; &#;",
		"&amp;amp; &lt;b&gt;":                          "&amp; <b>",
		"Vec<T> and <weekly notes>":                    "Vec<T> and <weekly notes>",
		"<x-tag>custom</x-tag>":                        "custom",
		"one<br>two<p>three</p> four":                  "one two three four",
		"a<!-- note -->b<script>if (1<2) {}</script>c": "abc",
		"The <script> element":                         "The  element",
		`<img alt="a > b">after`:                       "after",
		"cut <b":                                       "cut <b",
		"no\u00a0break":                                "no\u00a0break",
	} {
		if got := Plain(in); got != want {
			t.Errorf("Plain(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestEscape(t *testing.T) {
	const text = `a<b>&"c'`
	if got, want := Escape(text), `a&lt;b&gt;&amp;"c'`; got != want {
		t.Errorf("Escape = %s, want %s", got, want)
	}
	if got, want := string(AppendQuoted(nil, []byte(text))), `"a&lt;b>&amp;&quot;c'"`; got != want {
		t.Errorf("AppendQuoted = %s, want %s", got, want)
	}
}
