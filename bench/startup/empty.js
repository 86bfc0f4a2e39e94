// The process that the others are measured against.
