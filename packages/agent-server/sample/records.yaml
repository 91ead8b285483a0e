# The slips are meant, so that the continuity check has something to find: tea runs on into the walk to Gannet
# Corner, Edith's age is wrong, and the cords in the gauge house link to the secret.
reveals:
  October number:
    notes: [Story brief, Cast, Places, Props, Factions]
  November number:
    notes: ['Chapter 4: The Turn', 'Chapter 5: High Water', Secrets, The clues]
    paragraphs:
      Story brief: [Nobody says that, Nobody names the killer]
      Jasper Quayle: [nearly blind since Easter, proves by touch]
      Edith Quayle: [hides her father’s blindness, next keeper]
      Lucian Harbord: [he built two hundred yards, did not plan his alibi]
      The Wade: [The gale shuts it]
      The Tide Log: [The true height]
      The Brass Rule: [is forged]

records:
  release:
    - { title: October number, order: 1, ships: Manuscript }
    - { title: November number, order: 2 }

  relationship:
    - { from: Jasper Quayle, to: Edith Quayle, label: father, reverse: daughter }
    - {
        from: Edith Quayle,
        to: Davy Roake,
        label: sweethearts,
        remark: She has promised to wait until after Christmas.,
      }
    - {
        from: Hester Lorne,
        to: Jasper Quayle,
        label: correspondents,
        remark: Nineteen years of monthly returns. They never met.,
      }
    - { from: Hester Lorne, to: Amos Tull, label: allies }
    - { from: Amos Tull, to: Davy Roake, label: gaoler, reverse: prisoner }
    - { from: Davy Roake, to: Jasper Quayle, label: quarrelled, remark: 'In August, in the Three Herons.' }
    - { from: Lucian Harbord, to: Edith Quayle, label: benefactor, reverse: dependant }

  knowledge:
    - { character: Edith Quayle, secret: Quayle was blind }
    - { character: Hester Lorne, secret: Quayle was blind, scene: Gannet Corner }
    - { character: Amos Tull, secret: Quayle was blind, scene: The Drum }
    - { character: Lucian Harbord, secret: Quayle was blind, scene: The Inquest }
    - { character: Lucian Harbord, secret: The wall was never raised }
    - { character: Davy Roake, secret: The wall was never raised }
    - { character: Hester Lorne, secret: The wall was never raised, scene: The Wash-House }
    - { character: Amos Tull, secret: The true hour, scene: The Crossing, mistaken: true }
    - { character: Amos Tull, secret: The true hour, scene: The Drum }
    - { character: Hester Lorne, secret: The true hour, scene: The Drum }

  setup:
    - {
        name: The tails of the letters,
        technique: clue in plain sight,
        importance: major,
        state: paid off,
        plantedIn: Seventeen Feet Two,
        plantedBlock: handsome tails,
        paidIn: The Inquest,
        paidBlock: not a tail on any letter,
      }
    - {
        name: The white line on the motor,
        technique: passing detail,
        importance: major,
        state: paid off,
        plantedIn: A Gentleman from the Board,
        plantedBlock: wavering white line,
        paidIn: The Inquest,
        paidBlock: Rain does not leave,
      }
    - {
        name: The lamp lit at eight,
        technique: buried in chatter,
        state: paid off,
        plantedIn: A Gentleman from the Board,
        plantedBlock: with the lamp lit,
        paidIn: The Drum,
      }
    - {
        name: The card she tore up,
        technique: echo,
        state: paid off,
        plantedIn: The Crossing,
        plantedBlock: torn it up,
        paidIn: Remarks,
        paidBlock: Try solder,
      }
    - {
        name: The tablet on the new wall,
        technique: passing detail,
        plantedIn: Gannet Corner,
        plantedBlock: with a tablet,
      }
    - { name: Budd’s boy at his window, state: dropped, plantedIn: The Wash-House }

  thread:
    - { name: The hour of death, colour: blue, resolvedIn: The Drum }
    - { name: The north wall, colour: orange, axis: story date }
    - { name: Edith and Davy, colour: pink, resolvedIn: Remarks }

  cell:
    - {
        thread: The hour of death,
        scene: The Crossing,
        text: 'The log says eleven, so the killer is an islander.',
      }
    - { thread: The hour of death, scene: Seventeen Feet Two, text: The last entry is in his hand. }
    - { thread: The hour of death, scene: Gannet Corner, text: The entry cannot be true. }
    - { thread: The hour of death, scene: What Edith Knew, text: He wrote it at noon. }
    - { thread: The hour of death, scene: The Drum, text: Twelve minutes past eight. }
    - { thread: The north wall, scene: A Gentleman from the Board, text: Harbord shows the certificate. }
    - { thread: The north wall, scene: The Wash-House, text: 'Twenty-two courses, same as ever.' }
    - { thread: The north wall, scene: Gannet Corner, text: The new brick stops behind the tamarisks. }
    - { thread: The north wall, scene: The Inquest, text: The signature is traced. }
    - { thread: The north wall, scene: Remarks, text: Bricks arrive. }
    - { thread: Edith and Davy, scene: The Wash-House, text: She could not be spared. }
    - { thread: Edith and Davy, scene: Tea at the Cottage, text: She needs the gratuity for his lawyer. }
    - { thread: Edith and Davy, scene: Remarks, text: Banns read. }

  event:
    - { title: Quayle loses his sight, start: '1926-04-04', note: Quayle was blind }
    - { title: Quayle counts the bricks, start: '1926-10-20', thread: The north wall, note: The Wash-House }
    - { title: The gale, start: '1926-10-21 19:00', end: '1926-10-22 01:00', note: The Wash-House }
    - {
        title: Harbord returns,
        start: '1926-10-21 20:00',
        end: '1926-10-21 20:30',
        thread: The hour of death,
        note: The true hour,
      }
    - {
        title: The first return from the new keeper,
        start: '1926-11-02',
        thread: Edith and Davy,
        note: Remarks,
      }

  canvasCard:
    - { key: cords, canvas: The clues, text: 'Cords, putty, a clock with no glass', x: 0, y: 0 }
    - { key: rule, canvas: The clues, note: The Brass Rule, x: 0, y: 150 }
    - { key: log, canvas: The clues, note: The Tide Log, x: 0, y: 320 }
    - { key: blind, canvas: The clues, note: Quayle was blind, x: 360, y: 60 }
    - { key: hour, canvas: The clues, note: The true hour, x: 360, y: 300 }
    - { key: harbord, canvas: The clues, note: Lucian Harbord, x: 720, y: 170 }

  arrow:
    - { from: cords, to: blind }
    - { from: rule, to: blind }
    - { from: log, to: hour, label: written at noon }
    - { from: blind, to: harbord, label: “He read every word” }
    - { from: hour, to: harbord, label: breaks his alibi }
