"""Between spaCy's Doc and our Document. No stage of the analysis imports spaCy."""

KEY = "mentions"
CLUSTER_PREFIX = "coref_clusters_"
RECORD_FORMAT = 1
