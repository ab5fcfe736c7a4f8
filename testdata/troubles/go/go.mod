module troubles

go 1.21
