specialization "postage" {
  source = "."
  entry  = "postage"
  frozen = ["main.surcharges"]
  static = {
    tariffs = jsondecode(file("tariffs.json"))
    limit   = gocall("withLimit", sensitive(31415))
  }

  go {
    file = "postage_gen.go"
    func = "Postage"
  }
}
