// Package stages holds the stock stages, one in each folder.
package stages
