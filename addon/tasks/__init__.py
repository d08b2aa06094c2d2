"""The long jobs, segmenting and importing, and the sidebar's settings for them."""
