"""Cases, targets and checks: what `assay test`, the factory and revalidation all run on."""
