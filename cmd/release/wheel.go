package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path"
	"regexp"
	"strings"
)

const pythonPackage = "cmd/python/" + program

// wheelPlatforms has the tags that pip picks a wheel by. The program is static, so any libc will do. Go needs macOS 12.
var wheelPlatforms = map[platform]string{
	{"linux", "amd64"}:   "manylinux2014_x86_64.manylinux_2_17_x86_64.musllinux_1_1_x86_64",
	{"linux", "arm64"}:   "manylinux2014_aarch64.manylinux_2_17_aarch64.musllinux_1_1_aarch64",
	{"darwin", "amd64"}:  "macosx_12_0_x86_64",
	{"darwin", "arm64"}:  "macosx_12_0_arm64",
	{"windows", "amd64"}: "win_amd64",
	{"windows", "arm64"}: "win_arm64",
}

const wheelMetadata = `Metadata-Version: 2.1
Name: geokde
Version: %s
Summary: Tell where texts were written, from their words
License: MIT
Classifier: Typing :: Typed
Requires-Python: >=3.10
Requires-Dist: pandas>=2.0
Requires-Dist: pyarrow>=14
`

// packWheel puts the Python package and the program in the binary distribution format of PEP 427.
func packWheel(version string, target platform, binary member, documents []member) (member, error) {
	tags, ok := wheelPlatforms[target]
	if !ok {
		return member{}, fmt.Errorf("there is no wheel for %s/%s", target.os, target.arch)
	}
	members, err := pythonSources()
	if err != nil {
		return member{}, err
	}
	members = append(members, member{program + "/bin/" + binary.name, binary.mode, binary.data})

	version = pythonVersion(version)
	info := program + "-" + version + ".dist-info/"
	for _, d := range documents {
		members = append(members, member{info + "licenses/" + d.name, d.mode, d.data})
	}
	wheel := []byte("Wheel-Version: 1.0\nGenerator: geokde release\nRoot-Is-Purelib: false\n")
	for tag := range strings.SplitSeq(tags, ".") {
		wheel = fmt.Appendf(wheel, "Tag: py3-none-%s\n", tag)
	}
	members = append(members,
		member{info + "METADATA", 0o644, fmt.Appendf(nil, wheelMetadata, version)},
		member{info + "WHEEL", 0o644, wheel},
		member{info + "entry_points.txt", 0o644, []byte("[console_scripts]\ngeokde = geokde.__main__:main\n")})

	var record []byte
	for _, m := range members {
		sum := sha256.Sum256(m.data)
		record = fmt.Appendf(record, "%s,sha256=%s,%d\n", m.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(m.data))
	}
	data, err := zipped("", append(members, member{info + "RECORD", 0o644, append(record, info+"RECORD,,\n"...)}))
	return member{name: fmt.Sprintf("%s-%s-py3-none-%s.whl", program, version, tags), data: data}, err
}

func pythonSources() (members []member, err error) {
	entries, err := os.ReadDir(pythonPackage)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if name := entry.Name(); path.Ext(name) == ".py" || name == "py.typed" {
			data, err := os.ReadFile(path.Join(pythonPackage, name))
			if err != nil {
				return nil, err
			}
			members = append(members, member{path.Join(program, name), 0o644, data})
		}
	}
	return members, nil
}

var (
	// A number with neither a v nor a dot may be a commit's hash.
	versionParts = regexp.MustCompile(`^(?:v(\d+(?:\.\d+)*)|(\d+(?:\.\d+)+))(?:-?(alpha|beta|rc)\.?(\d+))?`)
	localPart    = regexp.MustCompile(`[0-9a-z]+`)
	preReleases  = map[string]string{"alpha": "a", "beta": "b", "rc": "rc"}
)

// pythonVersion spells a version as PEP 440 requires. What that has no place for goes after a +.
func pythonVersion(version string) string {
	public, rest := "0", strings.ToLower(version)
	if m := versionParts.FindStringSubmatch(rest); m != nil {
		public, rest = cmp.Or(m[1], m[2])+preReleases[m[3]]+m[4], rest[len(m[0]):]
	}
	if local := localPart.FindAllString(rest, -1); local != nil {
		return public + "+" + strings.Join(local, ".")
	}
	return public
}
