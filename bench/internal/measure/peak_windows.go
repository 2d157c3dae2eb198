package measure

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// OwnPeak is the most memory that this process has had resident, in bytes.
func OwnPeak() (int64, error) {
	// Neither syscall nor x/sys wraps GetProcessMemoryInfo.
	out, err := exec.Command("powershell", "-NoProfile", "-Command", fmt.Sprintf("(Get-Process -Id %d).PeakWorkingSet64", os.Getpid())).Output()
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(strings.TrimSpace(string(out)), 10, 64)
}
