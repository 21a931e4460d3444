variable "program" {
  description = "The output of tcpdump -ddd, relative to the working folder"
  type        = string
  default     = null
}

specialization "filter" {
  source   = "bpf.nx"
  pipeline = "r1"
  static   = { program = stage.import.value }

  stage "import" {
    run    = "bpf.import"
    inputs = { program = rawfile(var.program == null ? "ipv4-udp.txt" : abspath(var.program)) }
  }
}
