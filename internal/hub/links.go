package hub

import "strings"

// Path is the address of a portal's hub, beside its feeds.
const Path = "hub"

// Beside returns the address of the hub that serves a topic.
func Beside(topic string) string {
	file, _, _ := strings.Cut(topic, "?")
	return file[:strings.LastIndexByte(file, '/')+1] + Path
}

// Links returns the Link header of a topic, and of its deliveries.
func Links(topic string) string {
	return "<" + Beside(topic) + `>; rel="hub", <` + topic + `>; rel="self"`
}
