package store

// ReadingMinutes is [Content.Minutes] for a text that is not stored.
func ReadingMinutes(text string) int { return readingMinutes(text) }
