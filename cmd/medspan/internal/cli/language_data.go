package cli

import "io/fs"

// LanguageDataFlag registers -lang-data alone. Call the result once the flags are parsed.
func LanguageDataFlag(c *Command) func() (fs.FS, error) {
	defer c.Section(languageSection)()
	var l languageFlags
	c.Flags.StringVar(&l.folder, "lang-data", "", "a `folder` of your own cues, headings and abbreviations, as annotate takes it")
	return func() (fs.FS, error) { return l.data(), l.declare(c.Files) }
}
