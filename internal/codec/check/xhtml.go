package check

import (
	"bytes"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
)

// XHTML checks the content of an element of XHTML. Its faults are reported on the
// element around it, which is the one that a feed's author knows.
func (c *Checker) XHTML() {
	first := c.judgeXHTMLTag()
	depth, hasTags := c.Depth(), false
	for c.Depth() >= depth {
		if !c.Next() {
			continue
		}
		hasTags = true
		if c.Name.Space == ns.None {
			c.Report(feed.WrongNamespace, "<%s> is in XHTML text, but in no namespace", c.Name.Written).Hint(`Remove xmlns="", or add the prefix.`)
		}
		if first.code == "" && c.Name.Space == ns.XHTML {
			first = c.judgeXHTMLTag()
		}
	}
	switch {
	case hasTags, c.Cut:
	case isBlank(c.Text):
		first = fault{code: feed.Blank, says: "is empty", ofWhole: true}
	case bytes.Contains(c.Text, []byte("</")):
		first = fault{code: feed.MarkupInText, says: "holds XHTML whose tags are all escaped", hint: `Write the tags unescaped, or say type="html".`, ofWhole: true}
	}
	c.at--
	c.reportFault("", first, "")
	c.at++
}

func (c *Checker) judgeXHTMLTag() fault {
	f := judgeHTMLElement(c.Name.Local, false)
	for i := 0; i < len(c.Attrs) && f.code == ""; i++ {
		f = judgeHTMLAttr(c.Attrs[i].Written, c.Attrs[i].Value, c.XMLBase() != "")
	}
	return f
}
