package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

const fileFlagDeleteOnClose = 0x04000000

// createLocked relies on the open handle as the lock. Sharing deletion lets the file be renamed while open.
func createLocked(path string, _ fs.FileMode) (*os.File, error) {
	const share = syscall.FILE_SHARE_READ | syscall.FILE_SHARE_WRITE | syscall.FILE_SHARE_DELETE
	handle, err := createFile(path, share, syscall.CREATE_NEW, syscall.FILE_ATTRIBUTE_NORMAL)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), path), nil
}

// removeUnlocked asks for sole access, which is refused while a writer has the file open.
func removeUnlocked(path string) {
	if handle, err := createFile(path, 0, syscall.OPEN_EXISTING, fileFlagDeleteOnClose); err == nil {
		_ = syscall.CloseHandle(handle)
	}
}

func createFile(path string, share, disposition, flags uint32) (syscall.Handle, error) {
	name, err := syscall.UTF16PtrFromString(path)
	if err != nil {
		return syscall.InvalidHandle, err
	}
	return syscall.CreateFile(name, syscall.GENERIC_READ|syscall.GENERIC_WRITE, share, nil, disposition, flags, 0)
}

// inherit has nothing to do: a new file takes its folder's access list.
func inherit(*os.File, fs.FileInfo) {}

func descriptor(string) (fd int, ok bool) { return 0, false }

func duplicate(int, string) (*os.File, error) { return nil, errors.ErrUnsupported }
