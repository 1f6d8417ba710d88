"""The first half of the pipeline, which works on scalar IR with target nodes."""
