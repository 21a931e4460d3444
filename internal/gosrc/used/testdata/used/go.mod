module example.com/used

go 1.24
