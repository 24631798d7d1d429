//! Cost-ordered, cached checks and the content digest that they rest on.
