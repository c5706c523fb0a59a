//! What a puzzle brings to diagnosis.
