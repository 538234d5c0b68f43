"""Many minds in a small world (Park et al., 2023), in which to rehearse a rule. All that happens here is fiction."""
