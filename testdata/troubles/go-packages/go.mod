module packages

go 1.22
