package fold

import "strings"

// Skeleton appends a key that most spellings of a folded name in Latin letters share: its consonants, undoubled
// and without h, and the number of its syllables. Thrissur and Trisur have the same. It returns nil for a name
// that is too short to tell by that.
func Skeleton(b, name []byte) []byte {
	const leastLetters, leastConsonants = 6, 3
	start, syllables := len(b), byte('0')
	b = append(b, '~')
	last := byte(0)
	for i, c := range name {
		switch {
		case c < 'a' || c > 'z':
			return nil
		case c == 'h' && i > 0:
			continue
		case c == 'w':
			c = 'v'
		case strings.IndexByte("aeiouy", c) >= 0:
			if i == 0 {
				b = append(b, c)
			}
			if last != 'a' {
				syllables++
			}
			last = 'a'
			continue
		}
		if c != last {
			b = append(b, c)
		}
		last = c
	}
	if len(name) < leastLetters || len(b)-start <= leastConsonants {
		return nil
	}
	return append(b, syllables)
}
