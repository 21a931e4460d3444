variable "size" {
  type    = number
  default = 100
}

specialization "wordmap" {
  source = "."
  entry  = "find"
  static = { table = gocall("build", var.size) }

  go {
    file = "wordmap_gen.go"
    func = "Find"
  }
}
