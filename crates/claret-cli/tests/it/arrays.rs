use std::io::{Cursor, Write};

use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

use crate::support::{Folder, npy, npy_with};

const PASS_ON: &str = "run kernels.cl saxpy y=in.npy x=null a=0 n=0 -g 1 --save y=out.npy";

#[test]
fn byte_order_axis_order_and_header_version_change_nothing() {
    let folder = Folder::new();
    let plain: Vec<_> = (0..24).map(|i| i as f32).collect();
    // Of the shape (2, 3, 4), with the first index running fastest.
    let fortran: Vec<_> = (0..24)
        .map(|i| plain[i % 2 * 12 + i / 2 % 3 * 4 + i / 6])
        .collect();
    for (version, big, order) in [(1, true, "False"), (2, false, "True"), (3, true, "True")] {
        let numbers = if order == "True" { &fortran } else { &plain };
        let encode = |x: &f32| {
            if big {
                x.to_be_bytes()
            } else {
                x.to_le_bytes()
            }
        };
        let data: Vec<_> = numbers.iter().flat_map(encode).collect();
        let descr = if big { "'>f4'" } else { "'<f4'" };
        folder.write(
            "in.npy",
            npy_with(version, descr, order, "(2, 3, 4)", &data),
        );
        folder.ok(PASS_ON);
        assert_eq!(
            folder.array::<f32>("out.npy"),
            (vec![2, 3, 4], plain.clone())
        );
    }
}

#[test]
fn arrays_of_no_element_one_element_and_several_chunks_come_back_whole() {
    let folder = Folder::new();
    for (shape, sides, len) in [
        ("(0, 3)", vec![0, 3], 0),
        ("()", vec![], 1),
        ("(4200001,)", vec![4_200_001], 4_200_001),
    ] {
        let numbers: Vec<_> = (0..len).map(|i| i as f32).collect();
        folder.write("in.npy", npy("'<f4'", shape, &numbers));
        folder.ok(PASS_ON);
        let saved = folder.read("out.npy");
        let mut data = &saved[..];
        assert_eq!(
            npyz::NpyHeader::from_reader(&mut data).unwrap().shape(),
            sides
        );
        assert!(data == bytemuck::cast_slice::<f32, u8>(&numbers));
    }
}

#[test]
fn records_are_structs_in_either_byte_order() {
    let folder = Folder::new();
    let body = |mass: f32, id: i32| [mass.to_be_bytes(), id.to_le_bytes()].concat();
    let descr = "[('mass', '>f4'), ('id', '<i4')]";
    folder.write(
        "all.npy",
        npy(descr, "(2,)", &[body(1.0, 1), body(2.0, 2)].concat()),
    );
    folder.write("one.npy", npy(descr, "()", &body(0.5, 10)));
    folder.ok("run kernels.cl weigh bodies=all.npy extra=one.npy -g 2 --save bodies=out.npy");
    let expected = [1.5f32.to_bits(), 11, 2.5f32.to_bits(), 12];
    assert!(
        folder
            .read("out.npy")
            .ends_with(bytemuck::cast_slice(&expected))
    );
    folder.write("one.npy", npy("[('mass', '<f4')]", "()", &[0f32]));
    folder.refuses(
        "run kernels.cl weigh bodies=all.npy extra=one.npy -g 2",
        &["4 bytes", "Body has 8"],
    );
}

#[test]
fn a_type_and_a_shape_are_read_however_they_are_spelt() {
    let folder = Folder::new();
    for (descr, shape) in [
        ("'f4'", "(2L,)"),
        ("u'=f4'", "(0x2, )"),
        ("\"float32\"", "(2,) # of [[[[[[[[[ shape\n"),
        ("('|' 'f', ())", "((2),)"),
    ] {
        folder.write("in.npy", npy(descr, shape, &[1.5f32, 2.5]));
        folder.ok(PASS_ON);
        assert_eq!(folder.array::<f32>("out.npy"), (vec![2], vec![1.5, 2.5]));
    }
}

#[test]
fn fields_keep_their_names_titles_and_text() {
    let folder = Folder::new();
    folder.write("k.cl", "kernel void k(global void *x) {}");
    let fields = "[(('title', '?'), '>U2'), ('n', '>i2', (2,))]";
    let mut file = npy_with(1, fields, "False", "(1,)", b"\0\0\0a\0\0\0b\0\x01\0\x02");
    let name = file.iter().position(|&byte| byte == b'?').unwrap();
    // In Latin-1.
    file[name] = 0xe9;
    folder.write("in.npy", file);
    folder.ok("run k.cl k x=in.npy -g 1 --save x=out.npy");
    let saved = folder.read("out.npy");
    let text: &[u8] = bytemuck::cast_slice(&['a' as u32, 'b' as u32]);
    assert!(saved.ends_with(&[text, bytemuck::cast_slice(&[1i16, 2])].concat()));
    // Version 3 is the one in UTF-8.
    assert!(saved[6] == 3 && String::from_utf8_lossy(&saved).contains("('title', 'é')"));
}

#[test]
fn a_mask_is_bytes_and_rows_are_numbers() {
    let folder = Folder::new();
    folder.write("k.cl", "kernel void k(global uchar *mask, global const float rows[][2]) { mask[1] = rows[1][0] > 2; }");
    folder.write("mask.npy", npy("'|b1'", "(3,)", &[1u8, 0, 0]));
    folder.write("rows.npy", npy("'f4'", "(2, 2)", &[1f32, 2.0, 3.0, 0.0]));
    folder.ok("run k.cl k mask=mask.npy rows=rows.npy -g 1 --save mask=out.npy");
    assert_eq!(folder.array::<bool>("out.npy").1, [true, true, false]);
    folder.refuses(
        &PASS_ON.replace("in.npy", "mask.npy"),
        &["holds bool", "needs float32"],
    );
}

#[test]
fn an_archives_arrays_are_found_by_name_and_checked() {
    let folder = Folder::new();
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, method, value) in [
        ("y.npy", CompressionMethod::Stored, 1.5f32),
        ("terms.npy", CompressionMethod::Deflated, 10.0),
    ] {
        let options = SimpleFileOptions::default().compression_method(method);
        archive.start_file(name, options.large_file(true)).unwrap();
        archive.write_all(&npy("'f4'", "(1,)", &[value])).unwrap();
    }
    let mut file = archive.finish().unwrap().into_inner();
    folder.write("in.npz", &file);
    let line = "run kernels.cl saxpy y=in.npz x=in.npz:terms a=2 n=1 -g 1 --save y=out.npy";
    folder.ok(line);
    assert_eq!(folder.array::<f32>("out.npy").1, [21.5]);
    folder.refuses(
        &line.replace(":terms", ""),
        &["no array `x`", "in.npz:NAME", "y, terms"],
    );

    let value = file
        .windows(4)
        .position(|bytes| bytes == 1.5f32.to_ne_bytes());
    file[value.unwrap()] ^= 1;
    folder.write("in.npz", &file);
    folder.refuses(line, &["checksum"]);
}

#[test]
fn a_file_that_would_be_misread_is_refused_with_the_cause() {
    let folder = Folder::new();
    let nested = "(".repeat(4000) + &")".repeat(4000);
    for (file, causes) in [
        (
            npy("'<f8'", "(1,)", &[1f64]),
            &["holds float64", "needs float32"][..],
        ),
        (
            npy("'<i4'", "(1,)", &[1]),
            &["holds int32", "needs float32"],
        ),
        (npy("'>c5'", "(1,)", &[0u8; 5]), &["no type '>c5'"]),
        (npy("\"M8[']\"", "(1,)", &[0u64]), &["no type 'M8[']'"]),
        (
            npy("'<f4'", &format!("({})", "1,".repeat(65)), &[1f32]),
            &["65 axes"],
        ),
        (npy("'|O'", "(1,)", &[1]), &["not plain data"]),
        (
            npy("'<f4'", "(1000000000000,)", &[1f32]),
            &["claims 4000000000000 bytes", "holds 4"],
        ),
        (
            npy("'<f4'", "(4294967296, 4294967296)", &[1f32]),
            &["more elements than"],
        ),
        (npy("'<f4'", &nested, &[1f32]), &["nests"]),
        (
            b"\x93NUMPY\x02\x00\xff\xff\xff\xff".into(),
            &["4294967295 bytes"],
        ),
        (
            npy("'<f4'", "(1,)", &[1f32])[..20].into(),
            &["ends within its header"],
        ),
        (b"1.0, 2.0".into(), &["not a readable .npy"]),
    ] {
        folder.write("in.npy", file);
        folder.refuses(PASS_ON, causes);
    }
    folder.write("in.npy", npy("'<f4'", "(4, 3)", &[0f32; 12]));
    let line = "run kernels.cl untyped bytes=zeros:1 data=zeros:1 halves=zeros:1 maybe=in.npy -g 1";
    folder.refuses(
        line,
        &["float3 takes the room of 4 float32", "last axis has 3"],
    );
}
