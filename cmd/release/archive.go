package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"time"
)

type member struct {
	name string
	mode fs.FileMode
	data []byte
}

// memberTime is fixed, so that the same source gives the same archives.
var memberTime = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// A packer makes one file of a release.
type packer func(version string, target platform, binary member, documents []member) (member, error)

func packArchive(version string, target platform, binary member, documents []member) (member, error) {
	pack, extension := tarGz, ".tar.gz"
	if target.os == "windows" {
		pack, extension = zipped, ".zip"
	}
	folder := fmt.Sprintf("%s_%s_%s_%s", program, version, target.os, target.arch)
	data, err := pack(folder, append([]member{binary}, documents...))
	return member{name: folder + extension, data: data}, err
}

func tarGz(folder string, members []member) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, m := range members {
		header := tar.Header{Name: folder + "/" + m.name, Mode: int64(m.mode), Size: int64(len(m.data)), ModTime: memberTime}
		if err := archive.WriteHeader(&header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(m.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return out.Bytes(), err
}

func zipped(folder string, members []member) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, m := range members {
		header := zip.FileHeader{Name: path.Join(folder, m.name), Method: zip.Deflate, Modified: memberTime}
		header.SetMode(m.mode)
		w, err := archive.CreateHeader(&header)
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(m.data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
