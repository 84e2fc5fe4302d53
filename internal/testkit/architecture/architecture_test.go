// Package architecture checks the rules of docs/architecture.md.
package architecture

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/doc"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/fixture"
)

const module = "github.com/medspan/medspan"

// floors lists the packages from the ground up. Each imports only those on lower floors.
var floors = []string{
	"internal/enum internal/limit internal/lock internal/pages",
	"internal/device internal/hub internal/weights internal/save internal/segment internal/tags internal/offsets internal/textio internal/page internal/codes",
	"internal/cpu internal/table",
	"internal/cuda",
	". internal/nearest internal/tokenizer",
	"brat conll pubtator eval embed corpusio/internal/jsonstream internal/nn internal/lexical",
	"corpusio/internal/bioc corpusio/internal/labelstudio",
	"corpusio augment internal/model internal/index",
	"internal/train",
	"transformer",
	"internal/tuning",
	"ner el",
}

// forTests are the packages that only tests and measurements use.
var forTests = []string{"internal/architecture", "internal/benchmark", "internal/conformance", "internal/corpustest", "internal/fixture", "internal/marked"}

// light are the packages that a user can import without linking gorgonia.
var light = []string{".", "brat", "conll", "pubtator", "eval", "embed", "augment", "corpusio", "examples/convert", "examples/evaluate", "examples/vectors"}

type listed struct {
	ImportPath, Export string
	Imports, Deps      []string
	Dir                string
}

// list returns our packages by their short names, and all others' by their paths.
func list(t *testing.T) (ours, all map[string]listed) {
	output, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-export", "-json", module+"/...").Output()
	fixture.Check(t, err)
	ours, all = map[string]listed{}, map[string]listed{}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var p listed
		fixture.Check(t, decoder.Decode(&p))
		if all[p.ImportPath] = p; strings.HasPrefix(p.ImportPath, module) {
			ours[short(p.ImportPath)] = p
			_, _ = os.ReadDir(p.Dir) // tells the test cache what this test depends on
		}
	}
	return ours, all
}

func short(path string) string {
	if path == module {
		return "."
	}
	return strings.TrimPrefix(path, module+"/")
}

func floorOf(name string) int {
	return slices.IndexFunc(floors, func(floor string) bool { return slices.Contains(strings.Fields(floor), name) })
}

func TestImportsGoDownwards(t *testing.T) {
	ours, _ := list(t)
	for name, p := range ours {
		for _, path := range p.Imports {
			imported := short(path)
			switch {
			case imported == path, slices.ContainsFunc(forTests, func(p string) bool { return strings.HasPrefix(name, p) }), strings.HasPrefix(name, "examples/internal/"):
			case strings.HasPrefix(name, "examples/"):
				if strings.HasPrefix(imported, "internal/") {
					t.Errorf("%s imports %s, which its readers cannot", name, imported)
				}
			case floorOf(imported) < 0 || floorOf(imported) >= floorOf(name):
				t.Errorf("%s, on floor %d, imports %s, on floor %d", name, floorOf(name), imported, floorOf(imported))
			}
		}
	}
}

func TestLightPackagesDoNotLinkGorgonia(t *testing.T) {
	ours, _ := list(t)
	for name, p := range ours {
		links := slices.ContainsFunc(p.Deps, func(path string) bool { return strings.HasPrefix(path, "gorgonia.org/") })
		if links && slices.Contains(light, name) || !links && name == "ner" {
			t.Errorf("%s links gorgonia: %v", name, links)
		}
	}
}

func TestExportedSignaturesNameOnlyPublicTypes(t *testing.T) {
	ours, all := list(t)
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(all[path].Export) })
	private := regexp.MustCompile(`gorgonia\.org|/internal/`)
	for name, p := range ours {
		if strings.Contains(name, "internal/") || strings.HasPrefix(name, "examples/") {
			continue
		}
		pkg, err := compiled.Import(p.ImportPath)
		fixture.Check(t, err)
		for _, object := range exported(pkg) {
			if signature := object.Type().String(); private.MatchString(signature) {
				t.Errorf("%s: %s has the type %s", name, object.Name(), signature)
			}
		}
	}
}

// exported returns a package's exported names, with their fields and methods.
func exported(pkg *types.Package) (objects []types.Object) {
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		objects = append(objects, object)
		if _, isType := object.(*types.TypeName); !isType {
			continue
		}
		for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
			objects = append(objects, method.Obj())
		}
		if structure, ok := object.Type().Underlying().(*types.Struct); ok {
			for field := range structure.Fields() {
				objects = append(objects, field)
			}
		}
	}
	return slices.DeleteFunc(objects, func(o types.Object) bool { return !o.Exported() })
}

// The linter checks that each exported name has a comment.
func TestEveryPublicPackageTeachesItself(t *testing.T) {
	ours, _ := list(t)
	for name, p := range ours {
		if strings.Contains(name, "internal/") || strings.HasPrefix(name, "examples/") {
			continue
		}
		paths, _ := filepath.Glob(filepath.Join(p.Dir, "*.go"))
		positions, files := token.NewFileSet(), make([]*ast.File, len(paths))
		for i, path := range paths {
			var err error
			files[i], err = parser.ParseFile(positions, path, nil, parser.ParseComments)
			fixture.Check(t, err)
		}
		if !slices.ContainsFunc(files, func(f *ast.File) bool { return strings.Count(f.Doc.Text(), "\n\n") > 1 }) {
			t.Errorf("%s has no package comment that goes beyond a summary", name)
		}
		examples := doc.Examples(files...)
		if len(examples) == 0 || slices.ContainsFunc(examples, func(e *doc.Example) bool { return e.Output == "" }) {
			t.Errorf("%s needs examples, each with its output", name)
		}
	}
}
