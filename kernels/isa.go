package kernels

import (
	"fmt"
	"os"
	"strings"
)

//go:generate go run -C internal/asmgen . -out ../../kernels_amd64.s

// isaVariable is the environment variable that names an instruction set to use in place of the best.
const isaVariable = "GEOKDE_ISA"

type isa uint8

const (
	plainGo isa = iota
	neon
	avx2
	avx512
)

var isaNames = [...]string{plainGo: "go", neon: "neon", avx2: "avx2", avx512: "avx512"}

var active, errEnvironment = chooseISA(os.Getenv(isaVariable), supportedISAs())

// InstructionSet names the kernels in use.
func InstructionSet() string { return isaNames[active] }

// InstructionSets names the kernels that this CPU and this build can run, best first.
func InstructionSets() []string { return namesOf(supportedISAs()) }

// UseInstructionSet switches to one of InstructionSets, for tests and
// comparisons. No kernel may be running meanwhile.
func UseInstructionSet(name string) error {
	set, err := chooseISA(name, supportedISAs())
	if err == nil {
		active = set
	}
	return err
}

// CheckEnvironment reports a GEOKDE_ISA that could not be obeyed. The best kernels are then in use.
func CheckEnvironment() error {
	if errEnvironment != nil {
		return fmt.Errorf("%s: %w", isaVariable, errEnvironment)
	}
	return nil
}

// chooseISA returns the named set if it is supported, and otherwise the best.
func chooseISA(name string, supported []isa) (isa, error) {
	for _, set := range supported {
		if name == "" || strings.EqualFold(name, isaNames[set]) {
			return set, nil
		}
	}
	return supported[0], fmt.Errorf("instruction set %q is not available here: choose from %s",
		name, strings.Join(namesOf(supported), ", "))
}

func namesOf(sets []isa) (names []string) {
	for _, set := range sets {
		names = append(names, isaNames[set])
	}
	return names
}
