pub fn all() -> Vec<(String, String)> {
    vec![]
}
