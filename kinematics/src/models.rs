//! Which body each robot type has.

use std::sync::LazyLock;

use crate::model::Model;
use crate::robot::{Robot, RobotType};
use crate::{nao, t1};

impl RobotType {
    /// The type's body.
    pub fn model(self) -> &'static Model {
        static MODELS: LazyLock<[Model; RobotType::COUNT]> = LazyLock::new(|| {
            RobotType::all().map(|each| match each.robot() {
                Robot::Nao => nao::bodies::model(each.index()),
                Robot::T1 => t1::body::model(),
            })
        });
        &MODELS[self.index()]
    }
}
