package tour

import (
	"fmt"
	"html"
	"net/url"
)

func (t *Tour) feedForms(m member) {
	t.part = "The reader's forms"
	var address, id, picture string
	t.round(t.open(&address),
		t.send("preview a site", "POST /subscribe/preview", "url={}", &address),
		t.send("subscribe", "POST /subscribe", "folder=New&url={}/feed.xml", &address),
		t.send("", "GET /folder?pane=list&name=New", ""), t.note(&id, listRow+`"(\d+)`),
		t.send("fetch an entry's full text", "POST /entry/{}/full-text", "", &id),
		t.send("", "GET /v1/entries/{}", "", &id), t.note(&id, `"feed_id":(\d+)`),
		t.send("refresh a feed", "POST /refresh", "feed={}", &id),
		t.send("check a feed", "POST /feed/{}/check", "", &id),
		t.send("edit a feed", "POST /feed/{}/settings", "title=Retitled&folder=New&url={}/feed.xml", &id, &address),
		t.send("rename a folder", "POST /folder/settings?name=New", "title=Newer"),
		t.send("remove a folder", "POST /folder/delete?name=Newer", ""),
		t.send("unsubscribe", "POST /feed/{}/delete", "", &id))
	t.round(t.send("note what was played", "POST /entry/"+m.entryID+"/played", "index=0&seconds=9"))
	t.get("an icon", "/icon/"+m.iconID, "PNG", 1)
	run(t.send("", "GET /all?pane=entry&entry="+m.entryID, ""), t.note(&picture, `"(/image\?[^"]+)"`))
	t.get("an image", html.UnescapeString(picture), "PNG", 1)
	for _, path := range []string{"/subscribe/preview", "/keys", fmt.Sprint("/feed/", t.Feed, "/check")} {
		t.get(path+", reloaded", path, "<form", 1)
	}
}

func (t *Tour) listForms() {
	var id, token string
	word := t.Words.Uncommon[0]
	t.round(t.send("save the preferences", "POST /preferences", "speed=1"))
	t.round(t.send("add a rule that tags what is there", "POST /rules", "action=tag&tag=ruled&existing=on&q="+word),
		t.send("", "GET /rules", ""), t.note(&id, `/rules/(\d+)/delete`),
		t.send("remove the rule", "POST /rules/{}/delete", "", &id),
		t.send("remove its tag", "POST /tag/delete", "name=ruled"))
	t.round(t.send("save a search", "POST /saved", "q=draft"),
		t.send("", "GET /sources", ""), t.note(&id, `/saved/(\d+)`),
		t.send("edit it", "POST /saved/{}/edit", "q="+word, &id),
		t.send("read it", "GET /saved/{}?pane=list", "", &id),
		t.send("mark it read", "POST /saved/{}", everything, &id), t.note(&token, undoToken),
		t.send("undo that", "POST /undo", "token={}", &token),
		t.send("share it", "POST /shares", "search={}", &id),
		t.send("", "GET /publishing", ""), t.note(&token, `/s/(\w+)/`),
		t.send("its feed.atom", "GET /s/{}/feed.atom", "", &token),
		t.send("its feed.rss", "GET /s/{}/feed.rss", "", &token),
		t.send("its feed.json", "GET /s/{}/feed.json", "", &token),
		t.send("stop sharing it", "POST /shares/delete", "token={}", &token),
		t.send("remove it", "POST /saved/{}/delete", "", &id))
	for _, list := range [][2]string{
		{"Today", "/today"}, {"Starred", "/starred"}, {"a tag", "/tag?name=kept"}, {"a folder", "/folder?name=" + url.QueryEscape(t.folderTitle)}, {"All", "/all"}, {"the first page", "/"},
	} {
		t.round(t.send("mark "+list[0]+" read", "POST "+list[1], everything), t.note(&token, undoToken), t.send("", "POST /undo", "token={}", &token))
	}
}

// everything is the form that marks a whole list read, and undoToken finds the token in its answer.
const everything, undoToken = "before=999999999999", `"undo":"(\w+)"`

func (t *Tour) accountForms() {
	var id string
	password := url.QueryEscape(t.Password)
	t.round(t.send("set the time zone", "POST /settings/zone", "zone=UTC"))
	t.round(t.send("change the password", "POST /settings/password", fmt.Sprintf("current=%s&new=%[1]s&again=%[1]s", password)))
	t.round(t.send("make a key", "POST /keys", "description=phone"), t.note(&id, `(?s)phone.*?/keys/(\d+)/delete`),
		t.send("revoke it", "POST /keys/{}/delete", "", &id))
	t.round(t.send("sign out", "POST /sign-out", ""), step{"sign in", t.SignIn},
		step{"", t.Server.Visitor().SignIn}, t.send("", "GET /settings", ""), t.note(&id, `/sessions/(\d+)/delete`),
		t.send("end another session", "POST /sessions/{}/delete", "", &id))
	t.round(t.send("make an account", "POST /accounts", "name=guest&password=sheaves+of+wheat"),
		t.send("", "GET /v1/users/guest", ""), t.note(&id, ownID),
		t.send("rename it", "POST /accounts/{}/edit", "rename=visitor", &id),
		t.send("delete it", "POST /accounts/{}/delete", "", &id))
}
