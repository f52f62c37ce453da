//! The joints' names, and a value for each of them.

use std::ops::{Index, IndexMut};

/// A side of the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodySide {
    /// Towards +y.
    Left,
    /// Towards -y.
    Right,
}

impl BodySide {
    /// Left, then right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The sign of y on this side.
    pub fn sign(self) -> f64 {
        match self {
            Self::Left => 1.0,
            Self::Right => -1.0,
        }
    }

    /// The other side.
    pub fn opposite(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// A chain of joints that starts at the torso.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limb {
    /// Neck and head.
    Head,
    /// Shoulder to lower arm.
    Arm(BodySide),
    /// Hip to toe.
    Leg(BodySide),
}

impl Limb {
    /// Every limb, in the order of [`Joint::ALL`].
    pub const ALL: [Self; 5] = [
        Self::Head,
        Self::Arm(BodySide::Left),
        Self::Arm(BodySide::Right),
        Self::Leg(BodySide::Left),
        Self::Leg(BodySide::Right),
    ];

    /// The limb's joints from the torso outwards. A leg's last is the toe, which only type 4 has.
    #[inline]
    pub fn joints(self) -> &'static [Joint] {
        match self {
            Self::Head => &Joint::ALL[..2],
            Self::Arm(BodySide::Left) => &Joint::ALL[2..6],
            Self::Arm(BodySide::Right) => &Joint::ALL[6..10],
            Self::Leg(BodySide::Left) => &Joint::ALL[10..17],
            Self::Leg(BodySide::Right) => &Joint::ALL[17..],
        }
    }
}

macro_rules! joints {
    ($($joint:ident $name:literal,)*) => {
        /// A hinge of the Nao.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Joint {
            $(#[doc = concat!("`", $name, "` in motion files.")] $joint,)*
        }

        impl Joint {
            /// Every joint, each after its parent.
            pub const ALL: [Self; Self::COUNT] = [$(Self::$joint,)*];

            /// The name in motion files.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$joint => $name,)*
                }
            }
        }
    };
}

joints! {
    HeadYaw "head_yaw",
    HeadPitch "head_pitch",
    LeftShoulderPitch "left_shoulder_pitch",
    LeftShoulderYaw "left_shoulder_yaw",
    LeftArmRoll "left_arm_roll",
    LeftElbow "left_elbow",
    RightShoulderPitch "right_shoulder_pitch",
    RightShoulderYaw "right_shoulder_yaw",
    RightArmRoll "right_arm_roll",
    RightElbow "right_elbow",
    LeftHipYawPitch "left_hip_yaw_pitch",
    LeftHipRoll "left_hip_roll",
    LeftHipPitch "left_hip_pitch",
    LeftKnee "left_knee",
    LeftAnklePitch "left_ankle_pitch",
    LeftAnkleRoll "left_ankle_roll",
    LeftToe "left_toe",
    RightHipYawPitch "right_hip_yaw_pitch",
    RightHipRoll "right_hip_roll",
    RightHipPitch "right_hip_pitch",
    RightKnee "right_knee",
    RightAnklePitch "right_ankle_pitch",
    RightAnkleRoll "right_ankle_roll",
    RightToe "right_toe",
}

impl Joint {
    /// The number of joints, toes included.
    pub const COUNT: usize = 24;

    /// The limb that the joint belongs to.
    #[inline]
    pub fn limb(self) -> Limb {
        match self as usize {
            0..2 => Limb::Head,
            2..6 => Limb::Arm(BodySide::Left),
            6..10 => Limb::Arm(BodySide::Right),
            10..17 => Limb::Leg(BodySide::Left),
            _ => Limb::Leg(BodySide::Right),
        }
    }

    /// How many joints lie between this one and the torso.
    #[inline]
    pub fn depth(self) -> usize {
        self as usize - self.limb().joints()[0] as usize
    }

    /// The next joint towards the torso.
    #[inline]
    pub fn parent(self) -> Option<Self> {
        (self.depth() > 0).then(|| Self::ALL[self as usize - 1])
    }

    /// The joint of the same kind on `side`. The head's joints are their own.
    pub fn on(self, side: BodySide) -> Self {
        match self.limb() {
            Limb::Head => self,
            Limb::Arm(_) => Limb::Arm(side).joints()[self.depth()],
            Limb::Leg(_) => Limb::Leg(side).joints()[self.depth()],
        }
    }

    /// The joint that moves like this one in a mirror.
    pub fn mirrored(self) -> Self {
        match self.limb() {
            Limb::Head => self,
            Limb::Arm(side) | Limb::Leg(side) => self.on(side.opposite()),
        }
    }

    /// The factor from this joint's angle to its mirror image's: rolls and yaws change sign.
    pub fn mirror_sign(self) -> f64 {
        match self.on(BodySide::Left) {
            Self::HeadYaw
            | Self::LeftShoulderYaw
            | Self::LeftArmRoll
            | Self::LeftElbow
            | Self::LeftHipRoll
            | Self::LeftAnkleRoll => -1.0,
            _ => 1.0,
        }
    }
}

/// A value for every joint.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Joints<T>([T; Joint::COUNT]);

impl<T> Joints<T> {
    /// Calls `value` for each joint, in the order of [`Joint::ALL`].
    pub fn from_fn(value: impl FnMut(Joint) -> T) -> Self {
        Self(Joint::ALL.map(value))
    }

    /// Every joint with its value.
    pub fn iter(&self) -> impl Iterator<Item = (Joint, &T)> {
        Joint::ALL.into_iter().zip(&self.0)
    }
}

impl Joints<f64> {
    /// The mirror image of these angles or speeds.
    pub fn mirrored(&self) -> Self {
        Self::from_fn(|joint| self[joint.mirrored()] * joint.mirror_sign())
    }
}

impl<T> Index<Joint> for Joints<T> {
    type Output = T;
    fn index(&self, joint: Joint) -> &T {
        &self.0[joint as usize]
    }
}

impl<T> IndexMut<Joint> for Joints<T> {
    fn index_mut(&mut self, joint: Joint) -> &mut T {
        &mut self.0[joint as usize]
    }
}
