use crate::support::{Folder, assert_has, has_groups_of_four, npy};

const SAXPY: &str = "saxpy(global float *y, global const float *x, float a, uint n)";

#[test]
fn a_kernel_runs_on_files_by_name_and_its_output_keeps_the_shape() {
    let folder = Folder::new();
    folder.write("x.npy", npy("'<f4'", "(6,)", &[1f32, 2., 3., 4., 5., 6.]));
    folder.write("y.npy", npy("'<f4'", "(2, 3)", &[10f32; 6]));
    // The second run has its program and signatures from the cache, and replaces its own input.
    for (saved, expected) in [
        ("out.npy", [8f32, 6., 4., 2., 0., 10.]),
        ("y.npy", [8., 6., 4., 2., 0., 10.]),
    ] {
        let line =
            format!("run kernels.cl saxpy n=5 a=-2 y=y.npy x=x.npy --global 6 --save y={saved}");
        assert_eq!(folder.ok(&line), "");
        assert_eq!(folder.array::<f32>(saved), (vec![2, 3], expected.into()));
    }
}

#[test]
fn what_is_not_saved_is_shown_by_its_ends() {
    let text =
        Folder::new().ok("run kernels.cl saxpy y=ones:1e2 x=range:0x64 a=0.5f n=0x64 -g 100");
    let ends = "1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, ..., 47.0, 47.5, 48.0, 48.5, 49.0, 49.5, 50.0, 50.5";
    assert_eq!(text, format!("y: float [100] = {ends}\n"));
}

#[test]
fn typedefs_vectors_local_memory_and_null_pointers_are_bound() {
    let folder = Folder::new();
    folder.write("h.npy", npy("'<f2'", "(1,)", &[0x4200u16]));
    folder.write("d.npy", npy("'<i2'", "(1,)", &[0x0505i16]));
    for (arguments, expected) in [
        (
            "scaleBy in=range:3 weights=ones:1 factor=1.5 -g 3",
            "[3] = 0.0, 1.5, 3.0\n",
        ),
        (
            "shift points=range:2 by=-1,10,20,30 -g 2",
            "(-1, 11, 22, 33), (3, 15, 26, 37)\n",
        ),
        ("shift points=zeros:1 by=7 -g 1", "(7, 7, 7, 7)\n"),
        ("total sum=zeros:1 x=range:16 tile=local:4 -g 16", "= 120\n"),
        (
            "untyped bytes=zeros:1 data=d.npy halves=h.npy maybe=null -g 1",
            "= 8\n",
        ),
    ] {
        if arguments.starts_with("total") && !has_groups_of_four() {
            continue;
        }
        assert_has(
            &folder.ok(&format!("run kernels.cl {arguments}")),
            &[expected],
        );
    }
}

#[test]
fn repeats_are_timed_and_give_the_result_of_one_run() {
    let report =
        Folder::new().json("run kernels.cl saxpy y=ones:2 x=ones:2 a=2 n=2 -g 2 --repeat 5");
    assert_eq!(
        report["outputs"][0]["first"],
        serde_json::json!(["3.0", "3.0"])
    );
    assert_eq!(report["timing"]["runs"], 5);
    let times = ["min", "median", "max"].map(|name| {
        report["timing"][format!("{name}_seconds")]
            .as_f64()
            .unwrap()
    });
    assert!(times.is_sorted(), "{times:?}");
}

#[test]
fn random_buffers_follow_their_seed_and_name() {
    let folder = Folder::new();
    let draw = |seed: u32| {
        folder.ok(&format!("run kernels.cl saxpy y=random:1000 x=random:1000 a=0 n=0 -g 1 --seed {seed} -s y=y.npy -s x=x.npy"));
        ["x.npy", "y.npy"].map(|name| folder.array::<f32>(name).1)
    };
    let [first, again, other] = [1, 1, 2].map(draw);
    assert!(first == again && first != other && first[0] != first[1]);
    assert!(first[0].iter().all(|x| (0.0..1.0).contains(x)));
    assert!((450.0..550.0).contains(&first[0].iter().sum::<f32>()));
}

#[test]
fn a_bad_argument_is_named_beside_the_signature() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("y=zeros:1 a=1", "no value is given for `x`, `n`"),
        ("y=zeros:1 x=zeros:1 a=1 n=1 z=1", "no parameter `z`"),
        ("y=zeros:1 x=zeros:1 a=1 n=1 a=2", "`a` is given twice"),
        ("y=zeros:1 x=zeros:1 a=1 n", "`n` is not NAME=VALUE"),
        (
            "y=zeros:1 x=zeros:1 a=1 n=1.5",
            "not a value of the type uint",
        ),
        ("y=zeros:1 x=zeros:1 a=1 n=-1", "0 to 4294967295"),
        (
            "y=zeros:1 x=zeros:1 a=1,5 n=1",
            "2 numbers, and float holds 1",
        ),
        ("y=zeros:1 x=zeros:1 a=1e50 n=1", "too large for float"),
        ("y=zeros:1,024 x=zeros:1 a=1 n=1", "write 1024"),
        ("y=zeros:1 x=3 a=1 n=1", "a buffer is a .npy file"),
        ("y=zeros:1 x=none.npy a=1 n=1", "`x=none.npy`"),
        ("y=zeros:1e15x1e15 x=zeros:1 a=1 n=1", "too large"),
        (
            "y=zeros:1 x=zeros:1 a=1 n=1 -s a=a.npy",
            "only buffers and images",
        ),
        ("y=zeros:1 x=zeros:1 a=1 n=1 -s y=y.png", "must end in .npy"),
        (
            "y=zeros:1 x=zeros:1 a=1 n=1 -s y=o.npy -s x=./o.npy",
            "the same file",
        ),
    ] {
        folder.refuses(
            &format!("run kernels.cl saxpy {arguments} -g 1"),
            &[cause, SAXPY],
        );
    }
    folder.refuses("run kernels.cl sexpy -g 1", &["no kernel `sexpy`", SAXPY]);
}

#[test]
fn a_failed_run_leaves_the_output_as_it_was() {
    let folder = Folder::new();
    folder.write("out/y.npy", "precious");
    let line = "run kernels.cl saxpy y=zeros:4 x=zeros:4 a=1 n=4 --save y=out/y.npy";
    folder.refuses(&format!("{line} -g 1e6 --local 1e6"), &["work-group"]);
    folder.refuses(&format!("{line} -g 4 --save x=nowhere/x.npy"), &["folder"]);
    assert_eq!(folder.read("out/y.npy"), b"precious");
    assert_eq!(folder.path("out").read_dir().unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn saving_keeps_a_link_and_its_files_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    folder.write("real.npy", "");
    std::fs::set_permissions(folder.path("real.npy"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.npy", folder.path("link.npy")).unwrap();
    folder.ok("run kernels.cl saxpy y=ones:1 x=ones:1 a=1 n=1 -g 1 --save y=link.npy");
    assert_eq!(folder.array::<f32>("real.npy").1, [2.0]);
    assert_eq!(
        folder
            .path("real.npy")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
}

#[test]
fn an_edited_header_changes_a_cached_signature() {
    let folder = Folder::new();
    folder.write(
        "set.cl",
        "#include \"t.h\"\nkernel void set(global T *x, T to) { *x = to; }",
    );
    for (name, expected) in [("int", "= 3\n"), ("float", "= 3.0\n"), ("int", "= 3\n")] {
        folder.write("t.h", format!("typedef {name} T;"));
        assert_has(
            &folder.ok("run set.cl set x=zeros:1 to=3 -g 1"),
            &[expected],
        );
    }
}

#[test]
fn a_pointer_inside_a_typedef_has_the_elements_that_it_points_to() {
    let folder = Folder::new();
    folder.write(
        "set.cl",
        "typedef global short *row; kernel void set(row x) { x[1] = -4; }",
    );
    assert_has(
        &folder.ok("run set.cl set x=ones:3 -g 1"),
        &["= 1, -4, 1\n"],
    );
}

#[test]
fn a_packed_struct_is_read_rightly_or_refused() {
    let folder = Folder::new();
    folder.write(
        "k.cl",
        "typedef struct __attribute__((packed)) { int size; uchar kind; } item;
         typedef struct { item items[2]; } pair;
         kernel void first(global int *x, item one) { *x = one.size; }
         kernel void second(global int *x, pair two) { *x = two.items[1].size; }",
    );
    let item = [&7i32.to_ne_bytes()[..], &[1]].concat();
    folder.write("one.npy", npy("'u1'", "(5,)", &item));
    folder.write("two.npy", npy("'u1'", "(10,)", &item.repeat(2)));
    assert_has(
        &folder.ok("run k.cl first x=zeros:1 one=one.npy -g 1"),
        &["= 7\n"],
    );
    let line = "run k.cl second x=zeros:1 two=two.npy -g 1";
    match claret::Device::best().unwrap().platform().name() {
        "rusticl" => folder.refuses(line, &["`two=", "packed struct", "pointer"]),
        _ => assert_has(&folder.ok(line), &["= 7\n"]),
    }
}
