// Package internal holds no code. Its folders stand in three layers, and no layer
// imports a later one:
//
//   - The protocols and libraries that the product links, which import neither the host nor
//     a stage. wire is the stage protocol. relay is how the host reaches S3 and Temporal, and
//     its folders are nauxflow-fleet. gosrc is the front end for Go sources, and the other
//     packages named go... are about generated Go files. The rest are small libraries.
//   - test/ is support for tests. It may import anything, and the product never links it.
//   - tools/ holds the programs that check and release the repository.
package internal
