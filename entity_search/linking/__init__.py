"""Link mentions to any knowledge base, or to nothing. No feature names an entry of one."""
