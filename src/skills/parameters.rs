//! The named parameters of the skills.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SkillParameters {}
