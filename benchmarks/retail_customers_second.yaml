# Model-labelled customer messages for 20 further tasks, in the form of retail_customers.yaml.
# The tasks are every fifth, from the third, of those whose reference actions change a record.
"2":
  me: "{name} is the name, and the zip is {zip}"
  wishes:
    - say: ["How many t-shirt options do you have in stock?", "OK. I'd like to return the vacuum cleaner, the headphones and the smart watch"]
      order: the one with the vacuum
      items: the cleaner, the headphones and the watch
      method: my Mastercard
      operation: return them
"7":
  me: "{name}, and my zip's {zip}"
  wishes:
    - say: ["My desk lamp is way too bright, can I swap it for a dimmer one?"]
      order: the lamp order
      items: only the lamp
      new_items: ["low brightness, with an AC adapter", "the silver one"]
      method: PayPal
      operation: exchange it
"14":
  me: Try {email}
  wishes:
    - say: ["I quit gaming, so I don't need the keyboard any more. Can I return it?"]
      order: the one that has the keyboard in it
      items: the keyboard
      method: the Visa I paid with
      operation: return it
    - say: ["Same for the gaming mouse, please send that back too"]
      order: the mouse one
      items: the mouse
      method: paypal
      operation: return it
"19":
  me: i'm mei davis, {zip}
  wishes:
    - say: ["i need to return a water bottle"]
      order: the one with the pet bed
      items: the bottle
      method: my mastercard
      operation: return it
"26":
  me: "{name} / {zip}"
  wishes:
    - say: ["Urgent! The order with the pet bed went to Texas by accident. I want to return everything in it except the pet bed."]
      order: the one with the pet bed
      items: ["everything except the pet bed", "the kettle and the keyboard"]
      method: PayPal
      operation: return them
"31":
  me: I don't have an email. My name is {name}, zip {zip}.
  wishes:
    - say: ["I lost my tablet so the charger I just bought is useless. Cancel that order."]
      order: the charger
      reason: I have no use for it now
      operation: cancel it
    - say: ["And return the sneakers"]
      order: the one with the sneakers
      items: the sneakers
      method: gift card
      operation: return them
"36":
  me: It's {name} in {zip}
  wishes:
    - say: ["My order is over my card's limit. Can you switch the camera, the desk lamp and the T-shirt to their cheapest versions?"]
      items: the camera, the lamp and the T-shirt
      new_items:
        - the black 4K waterproof camera, the black medium AC adapter lamp and the red L v-neck
        - the black 4K one
        - black, medium, AC adapter
        - the red v-neck
      method: my Visa
      operation: change the items
"41":
  me: "{name}, zip code {zip}"
  wishes:
    - say: ["I typed my address wrong. The order with the dumbbells should be delivered to {address}"]
      order: the one with the dumbbells
      address: "{address}"
      operation: change where it's delivered
    - say: ["Please fix the address on the order with the grill too"]
      order: the one with the grill
      address: "{address}"
      operation: change where it's delivered
    - say: ["And update my account address to {address}"]
      address: "{address}"
      operation: the address on my account
    - say: ["The jigsaw is too hard for my kid. Change it to a 500 piece beginner one."]
      order: the one with the jigsaw
      items: the jigsaw
      new_items: ["the art one", "500, art, beginner"]
      method: PayPal please
      operation: change the item
"46":
  me: "{name} from Denver, {zip}"
  wishes:
    - say: ["I want to return an air purifier and a vacuum cleaner from my recent order"]
      order: "{order}"
      items: ["the robotic one", "the air purifier and the robotic vacuum"]
      method: PayPal
      operation: return them
"52":
  me: My name's {name} and I'm at {zip}
  wishes:
    - say: ["The camera I received doesn't zoom far enough for bird-watching. I'd like to exchange it for one with 10x zoom, paying with PayPal."]
      order: the camera order
      items: the camera
      new_items: the 10x one with an SD card
      method: PayPal
      operation: exchange it
"58":
  me: "{name}, San Diego {zip}"
  wishes:
    - say: ["I just received an espresso machine and a laptop. Exchange the espresso machine for a 9 bar 1.5L capsule one and the laptop for the cheapest i7."]
      order: the one with the laptop
      items: the espresso machine and the laptop
      new_items: ["the 9 bar capsule machine and the cheapest i7", "the cheapest i7"]
      method: Seriously, I have to pay? Gift card then
      operation: exchange them
"64":
  me: "{name}, Chicago {zip}"
  wishes:
    - say: ["I want to exchange my action camera for a waterproof 4K one"]
      order: the one with the action camera
      operation: exchange it
    - say: ["Then just change the camera in that order to the black waterproof 4K one"]
      order: the one with the action camera
      items: the camera
      new_items: the black one
      method: PayPal
      operation: change the item
"72":
  me: "{name}. {zip}."
  wishes:
    - say: ["I sent the order with the desk lamp to my son's place by mistake. It should go to {address}."]
      order: the one with the desk lamp
      address: "{address}"
      operation: change where it's delivered
    - say: ["Also change the backpack to a medium polyester one, grey if you have it"]
      order: the same order, with the lamp
      items: the backpack
      new_items: the grey one with the laptop compartment
      method: Use PayPal
      operation: change the item
"77":
  me: "{name} and {zip}"
  wishes:
    - say: ["I love the perfume I got, could I trade it for the biggest bottle?"]
      items: the perfume
      new_items: 100ml, woody, for men
      method: PayPal
      operation: exchange it
"82":
  me: I'm {name}, zip {zip}
  wishes:
    - say: ["I got two tablets and only need one. I'd like to return the whole order with the coffee maker."]
      order: the one with the coffee maker
      items: all of it
      method: ["my credit card, the Mastercard", "That's ridiculous. Gift card, then."]
      operation: return them
"87":
  me: My email address is {email}
  wishes:
    - say: ["I need my bicycle order shipped to a different address"]
      order: the bicycle one
      address: "{address}"
      operation: change where it's delivered
    - say: ["Send the order with the grill there as well"]
      order: the one with the grill
      address: "{address}"
      operation: change where it's delivered
    - say: ["Change the delivery address of {order} to {address}"]
      address: "{address}"
      operation: change where it's delivered
    - say: ["Finally, make that my default address"]
      address: "{address}"
      operation: the address on my account
"92":
  me: "{name}, {zip}"
  wishes:
    - say: ["These skateboards are junk! I want to return both skateboards and the smart watch."]
      order: the one with the skateboards
      items: both skateboards and the watch
      method: my credit card
      operation: return them
    - say: ["I'm returning the e-reader as well"]
      order: the one with the e-reader
      items: the e-reader
      method: my credit card
      operation: return it
"97":
  me: This is {name}, zip {zip}
  wishes:
    - say: ["My speaker order is going to LA but I need it delivered in New York"]
      order: the one with the speaker
      address: "{address}"
      operation: change where it's delivered
    - say: ["I'd also like to change the Bluetooth speaker to the cheapest green one"]
      order: the one with the speaker
      items: the speaker
      new_items: the cheapest green one
      method: PayPal
      operation: change the item
"102":
  me: "{name}, zip: {zip}"
  wishes:
    - say: ["I just placed an order with two watches and I want to change its address"]
      order: the one with the wristwatches
      address: "{address}"
      operation: change where it's delivered
    - say: ["Can you also modify the silicone watch to a white metal one?"]
      order: the one with the wristwatches
      items: the silicone one
      new_items: metal, white
      method: my Mastercard
      operation: change the item
    - say: ["And exchange the air purifier that came with my sneakers for a large one with night mode, still HEPA"]
      order: the one with the sneakers
      items: the purifier
      new_items: large, HEPA, night mode
      method: my Mastercard
      operation: exchange it
"107":
  me: "{name}, postal code {zip}"
  wishes:
    - say: ["The hiking boots you sent look worn. Please exchange them for leather ones in size 9, waterproof."]
      order: the boots order
      items: the boots
      new_items: size 9, leather
      method: PayPal
      operation: exchange them
    - say: ["I'd like to exchange my jigsaw for a 1000 piece fantasy one too"]
      order: the one with the jigsaw
      items: the jigsaw
      new_items: the intermediate one
      method: PayPal
      operation: exchange it
