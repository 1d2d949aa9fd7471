"""Knowledge bases: `store` reads them, `build` writes them, and the rest read their sources."""
