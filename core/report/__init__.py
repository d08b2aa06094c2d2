"""The report: one HTML page that opens offline. Workers make an entry each; `page` joins them."""
