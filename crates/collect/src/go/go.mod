module testsift

go 1.20
