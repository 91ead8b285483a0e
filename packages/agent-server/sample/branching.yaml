title: The Night Train’s Lost Property

notes:
  - title: Story brief
    kind: note
    text: |
      A branching story for one sitting. The reader is the new attendant in the lost property van of a night train, and has until morning to find the owner of a hatbox with weather in it.

      Second person, present tense. Dry and kind. Strange things are handled as paperwork. No choice is punished, but each ending is earned by what the reader noticed.
  - title: The journey
    kind: folder
    notes:
      - { title: The Van, kind: chapter, synopsis: 'A hatbox is handed in. It is raining inside.' }
      - {
          title: The Corridor,
          kind: chapter,
          synopsis: 'Three doors, and time for only two before the junction.',
        }
      - { title: Saltby Junction, kind: chapter, synopsis: 'Four minutes to decide whose rain it is.' }
  - title: Cast
    kind: folder
    notes:
      - title: Mrs Ottoline
        kind: character
        synopsis: The senior attendant. Thirty-one years in the van, and nothing surprises her.
        text: She believes that everything lost was put down somewhere on purpose. One item in the register is her own, and she has never claimed it.
      - title: Mr Pell
        kind: character
        synopsis: A widower in a very dry coat. The rain is his.
        text: It rained on the day he met Edith, and she kept some. He has left it on three trains since the funeral, and it has been returned to him each time.
      - title: Juno
        kind: character
        synopsis: Nine years old, travelling alone with a label on her coat.
        text: She is going home to a farm where it has not rained since April. She sees everything that happens in a corridor.
      - title: The Colonel
        kind: character
        synopsis: Claims everything, on principle.
        text: He owns forty umbrellas, none of them his.
  - title: The regulations
    kind: lore
    synopsis: The three rules of the van.
    text: |
      1. Everything is entered in the register.
      2. An owner must describe the item.
      3. What is unclaimed at the terminus belongs to the railway.

variables:
  - { name: clues, kind: number }
  - { name: knows_drought, kind: boolean }
  - { name: knows_edith, kind: boolean }
  - { name: carrying, kind: choice, choices: [nothing, tea, umbrella] }
  - { name: knocks, kind: number, chapter: The Corridor }
  - { name: met_colonel, kind: boolean, chapter: The Corridor }
  - { name: met_juno, kind: boolean, chapter: The Corridor }
  - { name: met_pell, kind: boolean, chapter: The Corridor }

scenes:
  The Van:
    Item 412:
      cast: [Mrs Ottoline]
      beats: |
        It is ten past midnight on your first shift, and the shelves of the lost property van are chiming softly with other people’s spectacles.
        Mrs Ottoline sets a striped hatbox on the counter. It is damp. Something inside it is pattering.
        Mrs Ottoline: Found in carriage four. Enter it, please. Anything unclaimed at the terminus goes to the railway, and the railway has no idea how to look after things.
      edges: |
        Lift the lid -> Under the lid
        Look it up in the register -> The register
    Under the lid:
      cast: [Mrs Ottoline]
      beats: |
        It is raining in the hatbox.
        A small, steady, summer rain, falling on nothing you can see. It smells of hot pavement and, faintly, of somebody’s violet soap.
        ~ clues = clues + 1
        Mrs Ottoline: That is fifty years old if it is a day. You can’t get rain like that now.
      edges: |
        -> Provisions
    The register:
      cast: [Mrs Ottoline]
      beats: |
        You turn back the pages. “Hatbox, containing rain.” It was handed in this February, and in May, and again in June.
        Each time it was posted home to the same smudged address. Each time it had been found on the luggage rack, placed very straight.
        ~ clues = clues + 1
        Mrs Ottoline: Once is careless. Four times is somebody trying to tell us something.
      edges: |
        -> Provisions
    Provisions:
      cast: [Mrs Ottoline]
      beats: |
        Mrs Ottoline: Three compartments are awake in carriage four. You will have time for two before Saltby Junction. You have one hand free, so choose what to put in it.
      edges: |
        A cup of tea -> Tea
        An umbrella from the shelf -> Umbrella
        Keep both hands on the box -> Carriage four
    Tea:
      cast: [Mrs Ottoline]
      beats: |
        ~ carrying = "tea"
        She pours it herself, two sugars, and does not spill a drop as the train takes the curve.
      edges: |
        -> Carriage four
    Umbrella:
      beats: |
        ~ carrying = "umbrella"
        You take one with a handle like a duck. It looks glad of the outing.
      edges: |
        -> Carriage four

  The Corridor:
    Carriage four:
      beats: |
        The corridor sways. Dark fields go by, and the box drips on your shoes.
      edges: |
        -> Brakes [if knocks >= 2]
        Knock where someone is snoring awake -> The claimant [if not met_colonel]
        Knock where a torch is moving -> The child [if not met_juno]
        Knock where there is no sound at all -> The dry coat [if not met_pell]
        -> Brakes
    The claimant:
      cast: [The Colonel]
      beats: |
        ~ met_colonel = true
        ~ knocks = knocks + 1
        The Colonel: Mine.
        You explain that an owner must describe the item.
        The Colonel: Hat.
      edges: |
        Ask if the umbrella is his instead -> A bribe [if carrying == "umbrella"]
        Wish him good night -> Carriage four
    A bribe:
      cast: [The Colonel]
      beats: |
        ~ carrying = "nothing"
        He takes the duck in both hands. For a moment he is too moved to claim anything else.
        The Colonel: Fellow at the end put that box on the rack. Patted it. Said, “Goodbye, Edith.” Didn’t like to mention it.
        ~ knows_edith = true
        ~ clues = clues + 1
      edges: |
        -> Carriage four
    The child:
      cast: [Juno]
      beats: |
        ~ met_juno = true
        ~ knocks = knocks + 1
        A girl with a luggage label on her coat is reading under a blanket. She hears the box before she sees it, and goes quite still.
        Juno: It isn’t mine. I’d like to say it was. We haven’t had any since April, and Dad has stopped looking at the sky.
        ~ knows_drought = true
        Juno: I get off at Saltby. Could I just listen for a bit?
        You let her listen for a bit.
      edges: |
        -> Carriage four
    The dry coat:
      cast: [Mr Pell]
      beats: |
        ~ met_pell = true
        ~ knocks = knocks + 1
        An old man sits with the light off, in the driest coat you have ever seen. He looks at everything in the compartment except the box.
        Mr Pell: I’m afraid I have never seen it before. You should hold it level. It prefers that.
        ~ clues = clues + 1
      edges: |
        Give him the tea, and sit down -> Edith [if carrying == "tea"]
        Ask who Edith was -> Edith [if knows_edith]
        Hold it level, and go -> Carriage four
    Edith:
      cast: [Mr Pell]
      beats: |
        For a mile or so he says nothing.
        Mr Pell: We met in a shop doorway, waiting for it to stop. She put out her hatbox and kept some. She said we might want to go on waiting.
        Mr Pell: I can’t have it in the house, and I can’t pour it away. It has never once fallen on anything, you see. It seems such a waste of her.
        ~ knows_edith = true
        ~ clues = clues + 1
      edges: |
        -> Carriage four
    Brakes:
      beats: |
        Then the brakes begin their long complaint, and one lamp slides up out of the dark.
      edges: |
        -> Four minutes

  Saltby Junction:
    Four minutes:
      cast: [Mrs Ottoline, Juno, Mr Pell]
      beats: |
        Saltby Junction is a platform, a bench, and brown fields to the edge of the night. A girl climbs down with her suitcase. An old man steps out for the air.
        Mrs Ottoline: Four minutes. I shall be looking at my watch, so I shan’t see anything irregular.
      edges: |
        Introduce Mr Pell to Juno -> Somewhere to fall [if knows_edith and knows_drought]
        Hand the box to the old man -> Returned to owner [if clues >= 2]
        Slip the box to the girl -> Damaged in transit [if knows_drought]
        Carry it back to the van -> Unclaimed
    Somewhere to fall:
      cast: [Juno, Mr Pell]
      beats: |
        You say that here is a gentleman with some rain, and here is a lady with a farm. Then you take an interest in the timetable.
        Mr Pell: It is rather old. And it smells of violets.
        Juno: The barley won’t mind.
        They lift the lid together. It takes a moment to understand that it may come out. Then it goes up over the platform, and over the fields, and at last, after fifty years, it lands.
        As the train pulls away he is still standing in it, with his hat off, soaked to the skin.
        > In the register you write: “Delivered.”
    Returned to owner:
      cast: [Mr Pell, Mrs Ottoline]
      beats: |
        You ask him, as the regulations require, to describe the item.
        Mr Pell: A Tuesday. About four o’clock. She had a green dress on.
        You say that this matches. He signs, and carries it back aboard, and through the door you see him settle it on his knees instead of on the rack.
        Mrs Ottoline: We may see it again in the autumn. But I think a little later each time.
    Damaged in transit:
      cast: [Juno, Mrs Ottoline]
      beats: |
        You set the box down beside her suitcase and walk briskly away from it.
        A mile down the line you look back. There is one small cloud over Saltby, and it is getting bigger.
        In carriage four an old man has let down the window. He cannot think why the night should smell of violets, and he does not close it.
        Mrs Ottoline: Put “evaporated”. I always do.
    Unclaimed:
      cast: [Mrs Ottoline]
      beats: |
        You carry it back, and enter it, and find it a place between a trombone and somebody’s nerve.
        Mrs Ottoline moves it to the top shelf, behind a biscuit tin in which it has been snowing since her wedding.
        Mrs Ottoline: The railway never looks up there. Somebody will be ready for it one day.
        You both sit and listen to it all the way to the terminus. It is the best night’s work you have ever not done.
