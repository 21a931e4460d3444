// Package internal holds no code. Its folders stand in three layers, and no layer
// imports a later one:
//
//   - wire, graph, inputs, jsonform and conformance are the stage protocol and the
//     libraries that the product links. They import neither the host nor a stage.
//     relay is how the host reaches S3 and Temporal, and its folders are nauxflow-fleet.
//   - test/ is support for tests. It may import anything, and the product never links it.
//   - tools/ holds the programs that check and release the repository.
package internal
