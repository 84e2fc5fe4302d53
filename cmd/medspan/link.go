package main

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/cmd/medspan/internal/cli"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/files/console"
)

const linkHelp = `
Examples:
  medspan link -terms icd10.tsv mentions.tsv
  medspan link -terms icd10.tsv -encoder models/sapbert -save models/icd10
  medspan link -linker models/icd10 -texts notes mentions.tsv

Usage: medspan link [-terms FILE... | -linker DIR] [-encoder M] [-save DIR] [-o FILE] MENTIONS.tsv

Link writes a mention TSV again with a code column. A mention whose best code is
more likely wrong than right gets none, unless -always is given. M is a folder
or a Hugging Face id; without it, mentions are compared with the terms by their
characters and words alone. Common abbreviations are spelled out, and with
-texts those that the documents define.
`

func runLink(ctx context.Context, c *cli.Command) error {
	in := cli.InputFlags(c)
	out := cli.FileFlags(c)
	links := cli.LinkerFlags(c, in)
	force := c.Flags.Bool("force", false, "discard the vectors that an interrupted run with the same -save has made")
	engine := cli.EngineFlags(c)
	paths, err := c.Parse()
	if err != nil {
		return err
	}
	if len(paths) > 1 || len(paths) == 0 && links.Save == "" {
		return console.Usagef("name one table of mentions")
	}
	if err := cmp.Or(in.Files.AddInputs(in.Paths(paths...)...), links.Declare()); err != nil {
		return err
	}
	comma, err := cli.TableHasCommas(out.Path())
	if err = cmp.Or(err, links.CheckOutput(out.Path()), out.Check(paths, links.Outputs()...)); err != nil {
		return err
	}
	if *force && links.Save != "" {
		_ = os.Remove(links.CachePath()) // there may be none
	}
	texts, err := in.ReadTexts()
	if err != nil {
		return err
	}
	if err := links.SetLanguage(ctx, texts); err != nil {
		return err
	}

	link := func(rows []medspan.Mention) error {
		linker, closeLinker, err := links.Open(ctx, engine, console.Progress())
		if err != nil {
			return err
		}
		defer closeLinker()
		mentions, rowIndexes, labels := selectMentions(rows, in)
		if err := linker.LinkMentions(ctx, mentions, texts); err != nil || len(mentions) == 0 {
			return err
		}
		for i, row := range rowIndexes {
			rows[row].Links, rows[row].Candidates = mentions[i].Links, mentions[i].Candidates
		}
		links.NoteUnusedLabels(labels)
		return nil
	}
	if len(paths) == 0 {
		return link(nil)
	}
	return in.ReadFiles(paths, func(table io.Reader, skip func(error)) error {
		cfg := &eval.TSVConfig{Columns: in.Columns, Comma: comma, Skip: skip}
		return out.Stream(func(w io.Writer) error { return eval.AddCodes(w, table, cfg, link) })
	})
}

// selectMentions returns the mentions that -labels keeps, renamed by -rename, with the row and label of each.
func selectMentions(rows []medspan.Mention, in *cli.Input) (mentions []medspan.Mention, rowIndexes []int, labels []string) {
	for i, m := range rows {
		var kept bool
		m.Label, kept = in.Label(m.Label)
		if kept {
			mentions, rowIndexes, labels = append(mentions, m), append(rowIndexes, i), append(labels, m.Label)
		}
	}
	return mentions, rowIndexes, labels
}
