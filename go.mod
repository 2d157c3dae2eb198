module geokde

go 1.26
