// Command release builds the release archives and their checksums. The same commit
// and Go version give the same bytes anywhere. Run it from the top of the checkout:
//
//	go run ./internal/tools/release -version 1.0.0 [-out dist] [OS/ARCH]...
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

var everyTarget = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64"}

// beside lists what goes into an archive with the binaries.
var beside = []string{"README.md", "CHANGELOG.md", "docs/*.md", "sdk/stage.proto", "pipelines/*.hcl", "examples/*.md",
	"examples/*/*.nx", "examples/*/*.hcl",
	"examples/*/*.md", "examples/*/*.txt", "examples/*/*.json", "examples/*/tenants/*.json",
	"examples/go/go.*", "examples/go/*/main.go", "examples/go/*/*.hcl", "examples/go/*/*.asm",
	"examples/go/*/tenants/*.json", "examples/lightgbm/*.go"}

type file struct {
	name    string
	mode    os.FileMode
	content []byte
}

func main() {
	version := flag.String("version", "dev", "the version to stamp")
	out := flag.String("out", "dist", "the folder for the archives")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = everyTarget
	}
	if err := release(*version, *out, targets); err != nil {
		log.Fatal(err)
	}
}

func release(version, out string, targets []string) error {
	if !regexp.MustCompile(`^[\w.+-]+$`).MatchString(version) {
		return fmt.Errorf("the version %q may hold only letters, digits, dots, + and -", version)
	}
	archives, sums := map[string][]byte{}, ""
	for _, target := range targets {
		files, err := build(version, target)
		if err != nil {
			return fmt.Errorf("building %s: %w", target, err)
		}
		folder, pack, extension := "nauxflow-"+version+"-"+strings.ReplaceAll(target, "/", "-"), packTar, ".tar.gz"
		if strings.HasPrefix(target, "windows/") {
			pack, extension = packZip, ".zip"
		}
		var archive bytes.Buffer
		if err := pack(&archive, folder, files); err != nil {
			return err
		}
		archives[folder+extension] = archive.Bytes()
		sums += fmt.Sprintf("%x  %s\n", sha256.Sum256(archive.Bytes()), folder+extension)
	}
	archives["SHA256SUMS"] = []byte(sums)
	err := os.MkdirAll(out, 0o777)
	for name, content := range archives {
		err = errors.Join(err, os.WriteFile(filepath.Join(out, name), content, 0o666))
	}
	fmt.Print(sums)
	return err
}

func build(version, target string) (files []file, err error) {
	bin, err := os.MkdirTemp("", "release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(bin)
	system, processor, _ := strings.Cut(target, "/")
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -X main.version="+version, "-o",
		bin+"/", "./cmd/...")
	cmd.Env = append(os.Environ(), "GOOS="+system, "GOARCH="+processor, "CGO_ENABLED=0", "GOFLAGS=-mod=readonly",
		"GOAMD64=v1", "GOARM64=v8.0", "GOEXPERIMENT=")
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, err
	}
	for _, pattern := range slices.Concat([]string{filepath.Join(bin, "*")}, beside) {
		paths, _ := filepath.Glob(pattern)
		for _, source := range paths {
			f := file{name: filepath.ToSlash(source), mode: 0o644}
			if filepath.Dir(source) == bin {
				f = file{name: filepath.Base(source), mode: 0o755}
			}
			if f.content, err = os.ReadFile(source); err != nil {
				return nil, err
			}
			needsCheckout := strings.HasPrefix(f.name, "examples/stage-") || strings.HasSuffix(f.name, "_test.go")
			if !needsCheckout {
				files = append(files, f)
			}
		}
	}
	example, err := lightgbmModule()
	return append(files, example...), err
}

// epoch is the earliest time that both kinds of archive can hold.
var epoch = time.Date(1980, 1, 2, 0, 0, 0, 0, time.UTC)

func packTar(to *bytes.Buffer, folder string, files []file) error {
	compressed := gzip.NewWriter(to)
	w := tar.NewWriter(compressed)
	for _, f := range files {
		name := path.Join(folder, f.name)
		header := &tar.Header{Name: name, Mode: int64(f.mode), Size: int64(len(f.content)), ModTime: epoch}
		if err := w.WriteHeader(header); err != nil {
			return err
		}
		if _, err := w.Write(f.content); err != nil {
			return err
		}
	}
	return errors.Join(w.Close(), compressed.Close())
}

func packZip(to *bytes.Buffer, folder string, files []file) error {
	w := zip.NewWriter(to)
	for _, f := range files {
		entry, err := w.CreateHeader(&zip.FileHeader{
			Name: path.Join(folder, f.name), Method: zip.Deflate, Modified: epoch,
		})
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.content); err != nil {
			return err
		}
	}
	return w.Close()
}
