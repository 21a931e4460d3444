variable "size" {
  type    = number
  default = 100
}

specialization "arraytrie" {
  source = "."
  entry  = "find"
  static = { table = gocall("build", var.size) }

  go {
    file = "arraytrie_gen.go"
    func = "Find"
  }
}
