module needs

go 1.24
