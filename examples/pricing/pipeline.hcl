# One specialization for each file in tenants/, published as out/price/KEY.
specialization "price" {
  for_each    = { for file in fileset("tenants", "*.json") : trimsuffix(file, ".json") => file }
  source      = "price.nx"
  static_file = "tenants/${each.value}"
}
