//! The start and the end of a kernel or helper: its parameters, and each item's part of them.

use claret::{Error, ErrorKind, Result};
use claret_form::{Binary, Builder, Function, Id, ImageKind, Op, Scalar, Space};

use super::builtins::{Part, Shared};
use super::value::{Access, Address, Place, Shape};
use super::{Flow, Lowering, Number, Stop, Value};
use crate::data::Type;
use crate::describe::Callee;
use crate::launch::{Cut, Grid, Role};

/// Lowering recurses through every expression and call, in frames that are large in a debug build.
const STACK_BYTES: usize = 256 << 20;

/// What is known of a kernel's parameter when it is built. The form's parameters are the grid's
/// three sizes and then, for each of these, the numbers and memory of its `Input`, in their order.
pub(crate) enum Parameter {
    Position,
    Value(fn() -> Type),
    Fixed(fn() -> Type, Vec<u64>),
    /// The type and size of an element, and what is done with them.
    Memory(fn() -> Type, usize, Role),
    Append(fn() -> Type, usize),
    /// The type and size of an element, and whether they are written.
    Segments(fn() -> Type, usize, bool),
    Picture {
        kind: ImageKind,
        channel: Scalar,
        is_output: bool,
    },
}

/// What is done after the body.
enum WriteBack {
    Element(Address, Value),
    Pixel(claret_form::BufferId),
}

/// A function, and the positions of the parameters that it overwrites unless a check fails.
type Lowered = (Function, Vec<usize>);

fn lower(name: &str, body: impl Fn(&mut Lowering) -> Flow<Vec<Number>> + Sync) -> Result<Lowered> {
    let attempts = || {
        let mut spilled = std::collections::HashSet::new();
        loop {
            let builder = Builder::new(name).sharing_values();
            let mut lowering = Lowering {
                builder,
                spilled: spilled.clone(),
                ..Lowering::default()
            };
            match body(&mut lowering) {
                Ok(results) => {
                    let overwritten = lowering.overwritten();
                    return Ok((lowering.builder.finish(results), overwritten));
                }
                Err(Stop::Diverged) => {
                    return Ok((lowering.builder.finish(Vec::new()), Vec::new()));
                }
                Err(Stop::Spill(origin)) => spilled.insert(origin),
                Err(Stop::Refused(error)) => return Err(error),
            };
        }
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("claret-lowering".into());
        let lowered = thread
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, attempts)?
            .join();
        lowered.unwrap_or_else(|_| {
            Err(Error::new(
                ErrorKind::Build,
                format!("claret failed to translate `{name}`"),
            ))
        })
    })
}

pub(crate) fn kernel(
    grid: &Grid,
    parameters: &[Parameter],
    callee: fn() -> Callee,
) -> Result<Lowered> {
    lower(grid.name, |lowering| {
        lowering
            .kernel(grid, parameters, callee)
            .map(|_| Vec::new())
    })
}

/// A function of the scalars of the tuple `arguments`, which returns those of `output`.
pub(crate) fn helper(
    name: &str,
    arguments: fn() -> Type,
    output: fn() -> Type,
    callee: fn() -> Callee,
) -> Result<Function> {
    lower(name, |this| {
        let arguments = Value::build(&arguments(), &mut |ty| this.builder.parameter(ty));
        let (target, arguments) = (this.parse(callee())?, this.parts_of(&arguments)?);
        match this.call(&target, name, arguments.to_vec()) {
            Err(Stop::Diverged) => this.scalars_of(&Value::Undefined, &output()),
            outcome => this.scalars_of(&outcome?, &output()),
        }
    })
    .map(|(function, _)| function)
}

impl Lowering {
    fn kernel(&mut self, grid: &Grid, parameters: &[Parameter], callee: fn() -> Callee) -> Flow {
        let target = self.parse(callee())?;
        self.locate_at(&target);
        // The caller of an unsafe kernel has made its promise.
        self.frame.is_unsafe = true;
        grid.group
            .into_iter()
            .for_each(|size| self.builder.set_group(size));
        let sizes = [(); 3].map(|()| self.builder.parameter(Scalar::Size));
        self.block(|this, end| {
            let (mut axes, mut id) = ([Number::size(0); 3], Number::size(0));
            for axis in (0..grid.axes).rev() {
                let which = grid
                    .group
                    .map_or(Id::Global(axis as u8), |_| Id::Group(axis as u8));
                axes[axis] = this.builder.value(Op::Id(which), Scalar::Size);
                if grid.group.is_none() {
                    // The launch is rounded up to whole work-groups.
                    let is_inside = this.op(Binary::Lt, axes[axis], sizes[axis]);
                    let is_inside = this.expect(is_inside);
                    this.leave_unless(is_inside, end, Value::unit())?;
                }
                id = this.step(axes[axis], id, sizes[axis]);
            }
            let area = (1..grid.axes).fold(sizes[0], |area, axis| {
                this.op(Binary::Mul, area, sizes[axis])
            });
            let mut entry = Entry {
                id,
                axes,
                count: area,
                is_group: grid.group.is_some(),
                write_backs: Vec::new(),
            };
            let arguments = parameters
                .iter()
                .map(|it| this.parameter(it, &mut entry))
                .collect::<Flow<_>>()?;
            this.call(&target, grid.name, arguments)?;
            for (cell, write_back) in entry.write_backs {
                let value = this.cells[cell].clone();
                if let WriteBack::Element(address, old) = &write_back {
                    this.note_element(address, old, &value)?;
                }
                this.write_back(value, write_back, axes)?;
            }
            Ok(Value::unit())
        })
    }

    fn size_parameter(&mut self) -> Number {
        self.builder.parameter(Scalar::Size)
    }

    /// Adds the parameters of a slice, and gives its first element and its length.
    fn global(&mut self, ty: Type, size: usize, access: Access) -> Flow<(Address, Number)> {
        // Padding could make up for a field that is smaller here than on the host.
        if ty.size() != size || ty.has_padding() {
            return self.refuse("a buffer's elements must have each field at a multiple of its own size, which a packed struct or a 3-vector of halves does not");
        }
        let start = Some(self.builder.function().parameters.len() as u32);
        let (_, len, is_writable) = (
            self.size_parameter(),
            self.size_parameter(),
            access != Access::Read,
        );
        let buffer = self
            .builder
            .buffer(ty.unit(), Space::Global { is_writable, start });
        Ok((
            Address {
                buffer,
                offset: Number::size(0),
                ty,
                access,
            },
            len,
        ))
    }

    fn parameter(&mut self, parameter: &Parameter, entry: &mut Entry) -> Flow {
        Ok(match *parameter {
            Parameter::Position if entry.is_group => Value::Ref(Place::Cell(
                self.new_cell(Value::position(entry.id, entry.axes)),
                Vec::new(),
            )),
            Parameter::Position => Value::position(entry.id, entry.axes),
            Parameter::Value(ty) => Value::build(&ty(), &mut |ty| self.builder.parameter(ty)),
            Parameter::Fixed(ty, ref bits) => Value::constant(&ty(), bits),
            Parameter::Memory(ty, size, role @ (Role::Read | Role::Methods)) => {
                let access = if role == Role::Read {
                    Access::Read
                } else {
                    Access::Methods
                };
                let (first, len) = self.global(ty(), size, access)?;
                Value::Ref(Place::slice(first, len))
            }
            Parameter::Memory(
                ty,
                size,
                Role::Cut {
                    cut,
                    is_output,
                    is_borrowed,
                },
            ) => {
                let access = if is_output { Access::Own } else { Access::Read };
                let (first, len) = self.global(ty(), size, access)?;
                match self.cut(first, len, cut, entry)? {
                    place if is_borrowed => Value::Ref(place),
                    place => self.read(&place)?,
                }
            }
            Parameter::Append(ty, size) => {
                let (first, len) = self.global(ty(), size, Access::Methods)?;
                let (count, _) = self.global(Type::Scalar(Scalar::U32), 4, Access::Methods)?;
                let parts = [Place::slice(first, len), Place::Memory(count)].map(Value::Ref);
                Value::Ref(Place::of(Value::Compound(Shape::Append, parts.into())))
            }
            Parameter::Segments(ty, size, is_output) => {
                Value::Ref(self.segment(ty(), size, is_output, entry.id)?)
            }
            Parameter::Picture {
                kind,
                channel,
                is_output,
            } => {
                let sizes: Vec<_> = (0..kind.coordinates())
                    .map(|_| self.size_parameter().into())
                    .collect();
                let image = self.builder.buffer(
                    channel,
                    Space::Image {
                        is_writable: is_output,
                        kind,
                    },
                );
                if !is_output {
                    return Ok(Value::Ref(Place::of(Value::Compound(
                        Shape::Picture(image),
                        sizes.into(),
                    ))));
                }
                let cell = self.new_cell(Value::array(vec![Number::zero(channel).into(); 4]));
                entry.write_backs.push((cell, WriteBack::Pixel(image)));
                Value::Ref(Place::Cell(cell, Vec::new()))
            }
        })
    }

    /// This item's part of a slice. The launch has checked that there is one more offset than items.
    fn segment(&mut self, ty: Type, size: usize, is_output: bool, id: Number) -> Flow<Place> {
        let access = if is_output { Access::Own } else { Access::Read };
        let (first, len) = self.global(ty, size, access)?;
        let (offsets, _) = self.global(Type::Scalar(Scalar::U32), 4, Access::Read)?;
        let load = |this: &mut Self, first: &Address, index| {
            let word = Value::Ref(Place::Memory(this.advance(first.clone(), index)));
            this.number(&word)
                .map(|word| this.convert(word, Scalar::Size))
        };
        if is_output {
            let (fall, _) = self.global(Type::Scalar(Scalar::U32), 4, Access::Read)?;
            let fall = load(self, &fall, Number::size(0))?;
            let is_ordered = self.op(Binary::Eq, fall, Number::size(0));
            self.check(
                is_ordered,
                "the offset at {} is less than the one before it",
                &[fall],
            )?;
        }
        let next = self.op(Binary::Add, id, Number::size(1));
        let ends = [load(self, &offsets, id)?, load(self, &offsets, next)?].map(Value::Number);
        let range = Value::Compound(
            Shape::Range {
                is_inclusive: false,
            },
            ends.into(),
        );
        self.index(Place::slice(first, len), range)
    }

    /// This item's or group's part of a slice, whose length the launch has checked against the grid.
    fn cut(&mut self, first: Address, len: Number, cut: Cut, entry: &mut Entry) -> Flow<Place> {
        let (size, one) = (self.size_parameter(), Number::size(1));
        if entry.is_group {
            let (rows, columns) = cut.tile();
            let (width, height, [x, y, z]) = match cut {
                Cut::Tiles { height: None, .. } => {
                    (size, self.op(Binary::Div, len, size), entry.axes)
                }
                Cut::Tiles { .. } => (size, self.size_parameter(), entry.axes),
                _ => (len, one, [entry.id, Number::size(0), Number::size(0)]),
            };
            let mut clip = |position, size: usize, limit| {
                let start = self.op(Binary::Mul, position, Number::size(size));
                let room = self.op(Binary::SaturatingSub, limit, start);
                (start, self.op(Binary::Min, room, Number::size(size)))
            };
            let ((left, columns_here), (top, rows_here)) =
                (clip(x, columns, width), clip(y, rows, height));
            let rows_above = self.step(top, z, height);
            let corner = self.step(left, rows_above, width);
            let (is_writable, first) = (first.access == Access::Own, self.advance(first, corner));
            let first = Address {
                access: Access::Read,
                ..first
            };
            let shared = Shared {
                first,
                size: [rows, columns],
                clipped: [rows_here, columns_here],
                pitch: width,
                is_writable,
            };
            return Ok(Place::of(Value::Shared(shared.into())));
        }
        Ok(match cut {
            Cut::Chunks(_) => {
                let start = self.op(Binary::Mul, entry.id, size);
                Place::slice(self.advance(first, start), size)
            }
            Cut::Planes(_) => Place::of(Value::Part(
                Part::planes(first, entry.id, size, entry.count).into(),
            )),
            _ => {
                let element = self.advance(first, entry.id);
                if element.access == Access::Read || has_array(&element.ty) {
                    return Ok(Place::Memory(element));
                }
                // In a variable, a sum that a loop adds to is stored only once.
                let value = self.load_from(&element)?;
                let cell = self.new_cell(value.clone());
                entry
                    .write_backs
                    .push((cell, WriteBack::Element(element, value)));
                Place::Cell(cell, Vec::new())
            }
        })
    }

    fn write_back(&mut self, value: Value, write_back: WriteBack, axes: [Number; 3]) -> Flow<()> {
        match (write_back, value) {
            (WriteBack::Element(_, old), new) if old == new => Ok(()),
            (
                WriteBack::Element(address, Value::Compound(Shape::Record(_), old)),
                Value::Compound(_, new),
            ) if old.iter().zip(new.iter()).any(|(old, new)| old == new) => {
                (old.iter().zip(new.iter()).enumerate()).try_for_each(|(index, (old, new))| {
                    let field =
                        WriteBack::Element(self.part_of(address.clone(), index), old.clone());
                    self.write_back(new.clone(), field, axes)
                })
            }
            (WriteBack::Element(address, _), new) => self.store_to(&address, &new),
            (WriteBack::Pixel(image), color) => self.write_pixel(image, axes, &color),
        }
    }
}

/// Where an item or group is in the grid.
struct Entry {
    id: Number,
    axes: [Number; 3],
    count: Number,
    is_group: bool,
    /// The variables that stand for its outputs.
    write_backs: Vec<(usize, WriteBack)>,
}

fn has_array(ty: &Type) -> bool {
    matches!(ty, Type::Array(..)) || ty.parts().iter().any(|(_, part)| has_array(part))
}
