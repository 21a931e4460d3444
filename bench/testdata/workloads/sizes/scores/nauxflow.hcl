variable "size" {
  type    = number
  default = 100
}

specialization "scores" {
  source = "."
  entry  = "find"
  static = { table = gocall("build", var.size) }

  go {
    file = "scores_gen.go"
    func = "Find"
  }
}
