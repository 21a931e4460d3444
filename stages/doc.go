// Package stages holds the stock stages, one in each folder. Its own tests are those
// that take a program through several of them.
package stages
