//! Which body each robot type has.

use std::sync::LazyLock;

use crate::model::Model;
use crate::nao::bodies;
use crate::robot::RobotType;

impl RobotType {
    /// The type's body.
    pub fn model(self) -> &'static Model {
        static MODELS: LazyLock<[Model; RobotType::COUNT]> =
            LazyLock::new(|| RobotType::all().map(|each| bodies::model(each.index())));
        &MODELS[self.index()]
    }
}
