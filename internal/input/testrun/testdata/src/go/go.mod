module example.org/m/dots

go 1.22
